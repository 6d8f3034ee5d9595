import assert from "node:assert/strict";
import { shareGradleDaemon } from "./support/gradle_daemon.ts";
import { dependency, MAVEN, MAVEN_ADVISORIES, mavenPlugins, mavenRepository } from "./support/maven_repository.ts";
import { assertTested, FIX, lacks, Project } from "./support/tasks.ts";

const SOURCES = {
  "app/src/main/java/shop/App.java": `package shop;
import demo.Parser;
public class App { static boolean ready() { return Parser.present(); } }\n`,
  "app/src/main/java/demo/Parser.java": `package demo;
public class Parser { public static boolean present() { return Parser.class.getResource("/parser.version") != null; } }\n`,
  "app/src/test/java/shop/AppTest.java": `package shop;
public class AppTest { @org.junit.Test public void starts() { org.junit.Assert.assertTrue(App.ready()); } }\n`,
};

/** While a test needs the vulnerable parser, its fix leaves no branch, and another package's fix still does. */
async function fixAgainstTests(project) {
  const test = "app/src/test/java/shop/PinnedTest.java";
  project.write(
    test,
    `package shop;
public class PinnedTest { @org.junit.Test public void holds() throws Exception {
  org.junit.Assert.assertEquals("1.0", new String(getClass().getResourceAsStream("/parser.version").readAllBytes()));
} }\n`,
  );
  await project.commit();
  const { tests } = await project.task(4, FIX, "--yes", "--package", "demo:parser");
  assert.deepEqual([tests.before.status, tests.after.status, await project.branches()], ["passed", "failed", []]);
  const other = await project.task(0, FIX, "--yes", "--package", "demo:logger");
  assertTested(other);
  await project.git(["branch", "--delete", "--force", other.branch]);
  Deno.removeSync(project.path(test));
}

/** A transitive fix, one that passes over a harmful version, and two refusals. A second run then finds no more to do. */
async function fix(project) {
  await fixAgainstTests(project);
  await project.commit();
  const run = await project.task(7, FIX, "--yes");
  assertTested(run);
  assert.deepEqual(run.changes.sort(), [
    "demo:logger@2.0 (TEST-demo-logger) → 2.2",
    "demo:parser@1.0 (TEST-demo-parser) → 1.1",
  ]);
  assert.deepEqual(run.refusals.sort(), [
    "demo:regressed@1.5 (TEST-demo-regressed): no later version is known to be safe",
    "demo:stuck@1.0 (TEST-demo-stuck): 2.0 is safe, but it is a new major version, and demo:strict@1.0 is built against 1.0",
  ]);
  assert.match(run.notes.join("\n"), /use it: \S+App.java\nTests that may reach them: \S+AppTest.java/);
  const { log } = await project.call("get_task_run", { id: run.id });
  assert.ok(log.some(({ message }) => /^consumers: .* found 2, with confidence 1$/.test(message)));
  await project.git(["merge", "--quiet", run.branch]);
  assert.deepEqual((await project.task(3, FIX, "--yes")).findings.map(({ name }) => name).sort(), [
    "demo:regressed",
    "demo:stuck",
  ]);
  assert.deepEqual(await project.branches(), [run.branch]);
}

Deno.test("Maven: a parent's property is raised, and a transitive artifact is managed", {
  ignore: lacks("fixes with Maven", ...MAVEN),
}, async () => {
  const pom = (logger, managed) =>
    `<?xml version="1.0" encoding="UTF-8"?>
<project>
\t<!-- Café -->
\t<modelVersion>4.0.0</modelVersion>
\t<groupId>shop</groupId><artifactId>parent</artifactId><version>2.0</version><packaging>pom</packaging>
\t<modules><module>app</module></modules>
\t<properties><logger.version>${logger}</logger.version><maven.compiler.release>17</maven.compiler.release></properties>
\t<dependencyManagement>
\t\t<dependencies>
\t\t\t${dependency("web", "1.0")}${managed}
\t\t</dependencies>
\t</dependencyManagement>
\t${mavenPlugins()}
</project>\n`.replaceAll("\n", "\r\n");
  const module = `<project><modelVersion>4.0.0</modelVersion><artifactId>app</artifactId>
  <parent><groupId>shop</groupId><artifactId>parent</artifactId><version>2.0</version></parent>
  <dependencies>${dependency("web")}${dependency("logger", "${logger.version}")}${dependency("strict", "1.0")}
  ${dependency("junit", "4.x", "junit")}</dependencies></project>\n`;
  await using project = new Project({ "pom.xml": pom("2.0", ""), "app/pom.xml": module, ...SOURCES }, MAVEN_ADVISORIES);
  mavenRepository(project);
  await fix(project);
  const entry = [
    "<dependency>",
    "\t<groupId>demo</groupId>",
    "\t<artifactId>parser</artifactId>",
    "\t<version>1.1</version>",
    "</dependency>",
  ];
  assert.equal(project.read("pom.xml"), pom("2.2", entry.map((line) => `\n\t\t\t${line}`).join("")));
  assert.equal(project.read("app/pom.xml"), module);
});

Deno.test("Gradle: the catalogue is raised, a transitive artifact is constrained, and the lock follows", {
  ignore: lacks("fixes with Gradle", "gradle", "javac", "/usr/share/java/junit4.jar"),
}, async () => {
  const catalogue = (logger) =>
    `[versions]\nother = "2.0"\nlogger = "${logger}" # keep\n\n[libraries]\nlogger = { module = "demo:logger", version.ref = "logger" }\n`;
  await using project = new Project({
    "settings.gradle": 'include "app"\n',
    "gradle/libs.versions.toml": catalogue("2.0"),
    ...SOURCES,
  }, MAVEN_ADVISORIES);
  const script = `plugins { id "java" }
repositories { maven { url = "${mavenRepository(project)}" } }
configurations.runtimeClasspath.resolutionStrategy.activateDependencyLocking()
dependencies {
  implementation libs.logger
  implementation "demo:web:1.0", "demo:strict:1.0"
  testImplementation files("/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar")
}\n`;
  project.write("app/build.gradle", script);
  const locked = ["logger:2.0", "parser:1.0", "regressed:1.5", "strict:1.0", "stuck:1.0", "web:1.0"];
  project.write("app/gradle.lockfile", `${locked.map((each) => `demo:${each}=runtimeClasspath\n`).join("")}empty=\n`);
  await using _ = await shareGradleDaemon(project);
  await fix(project);
  assert.equal(project.read("gradle/libs.versions.toml"), catalogue("2.2"));
  assert.equal(
    project.read("app/build.gradle"),
    `${script}\ndependencies {\n  constraints {\n    add("implementation", "demo:parser:1.1")\n  }\n}\n`,
  );
  assert.match(project.read("app/gradle.lockfile"), /demo:logger:2.2=.*\ndemo:parser:1.1=/);
});
