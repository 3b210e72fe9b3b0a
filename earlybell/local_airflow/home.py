"""The local Airflow's private folder: its settings, secrets, database and logs."""

import base64
import configparser
import importlib.metadata
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from earlybell.durable import atomically
from earlybell.project import BUNDLED
from earlybell.refusal import Refusal

HOST, USER = "127.0.0.1", "admin"
Sections = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def config(self) -> Path:
        return self.folder / "airflow.cfg"

    @property
    def passwords(self) -> Path:
        return self.folder / "passwords.json"

    @property
    def database(self) -> Path:
        return self.folder / "airflow.db"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def is_migrated(self) -> bool:
        return self.database.exists() and self._version_mark.exists()

    def mark_migrated(self) -> None:
        for earlier in self.folder.glob(".migrated-*"):
            earlier.unlink()
        self._version_mark.touch()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        mark = self.folder / ".earlybell"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not mark.exists() and any(self.folder.iterdir()):
                raise Refusal(f"{self.folder} already holds something else. Name a new folder with --home.")
            self.folder.chmod(0o700)
            mark.touch()
            lock = FileLock(self.folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise Refusal(f"An Airflow is already running in {self.folder}. Stop it, or give another --home.") from None
        except OSError as error:
            raise Refusal(f"{self.folder} cannot be used: {error.strerror}. Name another with --home.") from None
        with lock:
            yield

    def prepare(self, port: int) -> str | None:
        """Write the settings, keeping the secrets and the user's own lines. Return the password if it is new."""
        config = configparser.ConfigParser(interpolation=None)
        config.read_dict(_first_settings())
        try:
            config.read(self.config, encoding="utf-8")
        except configparser.Error as error:
            raise Refusal(f"{self.config} cannot be read, at line {getattr(error, 'lineno', '?')}. Mend it.") from None
        config.read_dict(self._fixed_settings(port))
        with atomically(self.config, private=True) as draft, draft.open("w", encoding="utf-8") as stream:
            config.write(stream)
        if self.passwords.exists():
            return None
        password = secrets.token_urlsafe(16)
        with atomically(self.passwords, private=True) as draft:
            draft.write_text(json.dumps({USER: password}), encoding="utf-8")
        return password

    def environment(self) -> dict[str, str]:
        """Settings meant for another Airflow must not reach this one, which would migrate that one's database."""
        foreign = ("AIRFLOW__", "AIRFLOW_CONFIG")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        # Tasks call the API server on loopback, which a proxy could not reach.
        unproxied = ",".join(filter(None, [kept.get("no_proxy") or kept.get("NO_PROXY"), HOST]))
        return kept | {"AIRFLOW_HOME": str(self.folder), "no_proxy": unproxied, "NO_PROXY": unproxied}

    @property
    def _version_mark(self) -> Path:
        return self.folder / f".migrated-{importlib.metadata.version('apache-airflow-core')}"

    def _fixed_settings(self, port: int) -> Sections:
        address = f"http://{HOST}:{port}"
        settings = {
            "core": {
                "dags_folder": str(BUNDLED / "dags"),
                "executor": "LocalExecutor",
                "execution_api_server_url": f"{address}/execution/",
                "simple_auth_manager_all_admins": "false",
                "simple_auth_manager_passwords_file": str(self.passwords),
            },
            "database": {"sql_alchemy_conn": f"sqlite:///{self.database}?timeout=60"},
            "api": {"host": HOST, "port": str(port), "base_url": address},
            "scheduler": {"scheduler_health_check_server_host": HOST},
        }
        return {name: {key: value.replace("%", "%%") for key, value in keys.items()} for name, keys in settings.items()}


def _first_settings() -> Sections:
    return {
        "core": {
            "load_examples": "false",
            "dags_are_paused_at_creation": "false",
            "parallelism": str(min(max(os.cpu_count() or 1, 2), 4)),
            "simple_auth_manager_users": f"{USER}:admin",
            "fernet_key": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode(),
            "hostname_callable": "socket.gethostname",  # the default asks DNS
        },
        "api": {"secret_key": secrets.token_hex(32), "instance_name": "Earlybell", "enable_swagger_ui": "false"},
        "api_auth": {"jwt_secret": secrets.token_hex(64)},
        # At its default pace, the scheduler takes a good part of a core from the steps.
        "scheduler": {"task_instance_heartbeat_timeout": "120", "scheduler_idle_sleep_time": "2"},
        "dag_processor": {"min_file_process_interval": "600", "parsing_processes": "1"},
        "logging": {"colored_console_log": "false"},
    }
