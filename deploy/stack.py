"""The services of docker-compose.yml as processes on this machine, with only their addresses and folders changed."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml
from dotenv import dotenv_values

ROOT = Path(__file__).resolve().parents[1]
HOST = "127.0.0.1"
PORTS = {"postgres": 5432, "redis": 6379, "api-server": 8080}


def wait_until(condition, what, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(2)
    return found


class Stack:
    """A process is named for its service, with a number after a dot if there are several: worker.1."""

    def __init__(self, folder, campuses, **settings):
        self.folder, self.campuses, self.processes = folder, campuses, {}
        subprocess.run([ROOT / "deploy" / "make-env", campuses], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        self.variables = dotenv_values(folder / ".env") | settings
        self.services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        self.ports = {name: _free_port() for name in PORTS}

    def start_servers(self):
        """PostgreSQL and Redis, set up as their images do it."""
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
        if not programs or not shutil.which("redis-server"):
            sys.exit("This needs Debian's servers: apt-get install postgresql redis-server")
        owner = "postgres" if os.getuid() == 0 else None  # PostgreSQL will not run as root
        environment, home = self._environment("postgres"), self._home("postgres")
        (home / "password").write_text(environment["POSTGRES_PASSWORD"])
        if owner:
            self.folder.chmod(0o711)
            shutil.chown(home, owner)
        user = environment["POSTGRES_USER"]
        initdb = [programs / "initdb", "data", "--username", user, "--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run([*initdb, "--encoding=UTF8"], cwd=home, user=owner, check=True, stdout=subprocess.DEVNULL)
        server = [programs / "postgres", "-D", "data", "-h", HOST, "-p", str(self.ports["postgres"]), "-k", ""]
        self._spawn("postgres", server, user=owner)
        self.start("redis", "--bind", HOST, "--port", str(self.ports["redis"]))
        self.wait_healthy("postgres", "redis")
        login = environment | {"PGPASSWORD": environment["POSTGRES_PASSWORD"]}
        subprocess.run([programs / "createdb", "--host", HOST, "--username", user, user], env=login, check=True)

    def start(self, name, *arguments):
        return self._spawn(name, [*(self._local(word, name) for word in self._service(name)["command"]), *arguments])

    def wait_healthy(self, *names):
        for name in names:
            wait_until(lambda name=name: self._is_healthy(name), f"the health check of {name}")

    def family(self, name):
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.processes[name].pid)
            return [process, *process.children(recursive=True)]
        return []

    def kill(self, name):
        """As when its container or machine is lost."""
        for process in self.family(name):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.processes.pop(name).wait()

    def stop(self):
        for name in reversed(list(self.processes)):
            if name == "postgres":  # which would leave its shared memory behind
                self.processes[name].terminate()
                self.processes.pop(name).wait()
            else:
                self.kill(name)

    def _is_healthy(self, name):
        if self.processes[name].poll() is not None:
            sys.exit(f"{name} has ended. See {self.folder / name}.log")
        check = ["sh", "-c", self._local(self._service(name)["healthcheck"]["test"], name)]
        return subprocess.run(check, env=self._environment(name), capture_output=True).returncode == 0

    def _spawn(self, name, command, **options):
        with (self.folder / f"{name}.log").open("a") as log:
            options |= {"env": self._environment(name), "cwd": self._home(name), "stdout": log, "stderr": log}
            self.processes[name] = subprocess.Popen(command, start_new_session=True, **options)
        return self.processes[name]

    def _environment(self, name):
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("AIRFLOW", "EARLYBELL", "PG"))
        }
        declared = {key: self._local(value, name) for key, value in self._service(name)["environment"].items()}
        local = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOSTNAME": name,
            "PGPORT": str(self.ports["postgres"]),
            "REDIS_PORT": str(self.ports["redis"]),
            "AIRFLOW__API__HOST": HOST,
            "AIRFLOW__API__PORT": str(self.ports["api-server"]),
            "no_proxy": HOST,
        }
        return inherited | self.variables | declared | local

    def _local(self, text, name):
        """Fill in variables as Compose does, and put this machine's places for the containers'."""
        places = {f"{service}:{port}": f"{HOST}:{self.ports[service]}" for service, port in PORTS.items()}
        places |= {"/opt/airflow": self._home(name), "/opt/earlybell": ROOT, "/campuses": self.campuses}
        places |= {"/var/log/airflow": self.folder / "logs", "$$": "$"}
        pattern = "|".join([*map(re.escape, places), r"\$\{(\w+):[-?]([^}]*)\}"])
        return re.sub(pattern, lambda m: self.variables.get(m[1], m[2]) if m[1] else str(places[m[0]]), text)

    def _service(self, name):
        return self.services[name.partition(".")[0]]

    def _home(self, name):
        (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        return self.folder / name


def _free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]
