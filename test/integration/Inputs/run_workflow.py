"""usage: run_workflow.py WORKFLOW [--install]

Runs the shell steps of a GitHub or GitLab workflow here. Without --install, the tools on PATH stand
in for those that it would install. Prints the artifacts that it would publish. Exits with 1 if a
job fails.
"""

import os
import re
import subprocess
import sys

import yaml

INSTALLS = "--install" in sys.argv


def passes(script, defaults):
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env={**defaults, **os.environ}).returncode == 0


def publish(paths):
    for path in paths:
        print("artifact:", path, "exists" if os.path.exists(path) else "is missing", flush=True)


def run_github(job, shard, variables):
    failed = False
    for step in job["steps"]:
        if failed != step.get("if", "").startswith("failure()"):
            continue
        if step.get("name") == "Install":
            if INSTALLS:
                assert passes(step["run"], variables)
                with open(os.environ["GITHUB_PATH"]) as added:
                    os.environ["PATH"] = added.read().split()[-1] + ":" + os.environ["PATH"]
        elif "run" in step:
            script = step["run"].replace("${{ matrix.shard }}", str(shard))
            if not INSTALLS:
                script = re.sub(r"micromamba run --prefix \S+", "", script)
            failed |= not passes(script, variables)
        elif step["uses"].startswith("actions/upload-artifact") and "${{" not in step["with"]["path"]:
            publish(step["with"]["path"].split())
    return not failed


def run_gitlab(job):
    lines = (job["before_script"] if INSTALLS else []) + job["script"]
    passed = passes("\n".join(lines), job["variables"])
    publish([job["artifacts"]["reports"]["codequality"]])
    if not passed:
        publish(job["artifacts"]["paths"])
    return passed


workflow = yaml.safe_load(open(sys.argv[1]))
if "jobs" not in workflow:
    sys.exit(not run_gitlab(workflow["firstuse"]))
for job in workflow["jobs"].values():
    for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [None]):
        if not run_github(job, shard, workflow["env"]):
            sys.exit(1)
