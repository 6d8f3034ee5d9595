import { createContext } from "preact";
import type { Comment } from "./comments.ts";

interface DraftComments {
  comments: Comment[];
  setComments(comments: Comment[]): void;
}

/** The unsent comments of the review that a diff stands in. Outside one, a diff takes none. */
export const CommentsContext = createContext<DraftComments | undefined>(undefined);
