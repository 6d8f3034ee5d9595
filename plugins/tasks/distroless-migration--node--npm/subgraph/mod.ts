import { inSequence } from "../../_kit/mod.ts";
import { apply, discover, type Distroless, match, report, validateClean } from "../../_distroless/nodes.ts";

export default inSequence<Distroless>({ discover, match, apply, validate: validateClean, report });
