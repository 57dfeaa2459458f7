"""Runs the shell steps of a GitHub or GitLab workflow here, all but the installation.

Prints the artifacts that it would publish. Exits with 1 if a job fails.
"""

import os
import subprocess
import sys

import yaml


def passes(script, **environment):
    return subprocess.run(["sh", "-ec", script], env={**os.environ, **environment}).returncode == 0


def publish(paths):
    for path in paths:
        print("artifact:", path, "exists" if os.path.exists(path) else "is missing", flush=True)


def run_github(job, shard):
    failed = False
    for step in job["steps"]:
        if step.get("name") == "Install" or failed != (step.get("if") == "failure()"):
            continue
        if "run" in step:
            failed |= not passes(step["run"].replace("${{ matrix.shard }}", str(shard)))
        elif step["uses"].startswith("actions/upload-artifact"):
            publish(step["with"]["path"].split())
    return not failed


def run_gitlab(job):
    passed = passes("\n".join(job["script"]))
    assert passes("\n".join(job["after_script"]), CI_JOB_STATUS="success" if passed else "failed")
    if not passed:
        publish(job["artifacts"]["paths"])
    return passed


workflow = yaml.safe_load(open(sys.argv[1]))
if "jobs" not in workflow:
    sys.exit(not run_gitlab(workflow["firstuse"]))
for job in workflow["jobs"].values():
    for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [None]):
        if not run_github(job, shard):
            sys.exit(1)
