import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { advisory, until } from "./tasks.ts";

const DEBIAN_REPOSITORY = "/usr/share/maven-repo";
export const MAVEN = ["mvn", "javac", `${DEBIAN_REPOSITORY}/org/apache/maven/plugins/maven-dependency-plugin`];

/** Made-up artifacts. Each jar holds a resource with its version. */
const ARTIFACTS = {
  web: { "1.0": { parser: "1.0" } },
  parser: { "1.0": {}, "1.1": {}, "1.2": {} },
  logger: { "2.0": {}, "2.1": { poison: "1.0" }, "2.2": {} },
  poison: { "1.0": {} },
  strict: { "1.0": { stuck: "1.0", regressed: "1.5" } },
  stuck: { "1.0": {}, "2.0": {} },
  regressed: { "1.4": {}, "1.5": {} },
};

export const MAVEN_ADVISORIES = [
  advisory("Maven", "demo:parser", ...until("1.1"), ...until("1.2", "1.1.5")),
  advisory("Maven", "demo:logger", ...until("2.1"), ...until("2.2", "2.1.5")),
  advisory("Maven", "demo:poison", { introduced: "0" }),
  advisory("Maven", "demo:stuck", ...until("2.0")),
  advisory("Maven", "demo:regressed", ...until("1.4"), { introduced: "1.5" }),
];

export const dependency = (name, version, group = "demo") =>
  `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId>${
    version ? `<version>${version}</version>` : ""
  }</dependency>`;

/** The newest of each plugin that Debian has, since Maven's own defaults are not there. */
export function mavenPlugins(jarConfiguration = "") {
  const plugins = ["compiler", "resources", "surefire", "jar", "dependency"].map((name) => {
    const versions = [...Deno.readDirSync(`${DEBIAN_REPOSITORY}/org/apache/maven/plugins/maven-${name}-plugin`)].map((
      { name },
    ) => name);
    const version = versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
    return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>${
      name === "jar" ? jarConfiguration : ""
    }</plugin>`;
  });
  return `<build><pluginManagement><plugins>${plugins.join("")}</plugins></pluginManagement></build>`;
}

/** Writes the artifacts, and Maven settings under which nothing but files is read. Returns the repository's URL. */
export function mavenRepository(project) {
  const root = join(project.folder, "artifacts");
  for (const [name, versions] of Object.entries(ARTIFACTS)) {
    for (const [version, needs] of Object.entries(versions)) {
      const folder = join(root, "demo", name, version);
      const dependencies = Object.entries(needs).map(([other, at]) => dependency(other, at)).join("");
      Deno.mkdirSync(folder, { recursive: true });
      Deno.writeFileSync(join(folder, `${name}-${version}.jar`), zipSync({ [`${name}.version`]: strToU8(version) }));
      Deno.writeTextFileSync(
        join(folder, `${name}-${version}.pom`),
        `<project><modelVersion>4.0.0</modelVersion><groupId>demo</groupId><artifactId>${name}</artifactId>
          <version>${version}</version><dependencies>${dependencies}</dependencies></project>`,
      );
    }
  }
  Deno.mkdirSync(join(project.env.HOME, ".m2"));
  Deno.writeTextFileSync(
    join(project.env.HOME, ".m2/settings.xml"),
    `<settings>
      <mirrors><mirror><id>debian</id><mirrorOf>*,!demo</mirrorOf><url>file://${DEBIAN_REPOSITORY}</url></mirror></mirrors>
      <profiles><profile><id>demo</id><activation><activeByDefault>true</activeByDefault></activation>
        <repositories><repository><id>demo</id><url>file://${root}</url></repository></repositories>
      </profile></profiles>
    </settings>`,
  );
  // Debian's Surefire waits 10 s for a forked JVM to end, so tests run in Maven's own.
  project.env.MAVEN_OPTS = `-Duser.home=${project.env.HOME} -DforkCount=0`;
  project.env.GRADLE_USER_HOME = join(project.env.HOME, ".gradle");
  // These processes are too short to gain from more than the quickest compiler and the simplest collector.
  // Much of their time goes to loading classes, which need not be verified here.
  project.env.JAVA_TOOL_OPTIONS =
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";
  return `file://${root}`;
}
