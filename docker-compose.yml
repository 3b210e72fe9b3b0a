# Airflow with Celery workers, for a folder of campuses. docs/airflow.md has the steps.
# deploy/prove_celery.py reads its settings, commands and health checks from this file.

x-airflow: &airflow
  image: earlybell
  pull_policy: never # it is built here, by `migrate`, and a registry's image of this name is not ours
  init: true
  restart: unless-stopped
  environment: &environment
    EARLYBELL_PROJECT: /campuses
    AIRFLOW_HOME: /opt/airflow
    AIRFLOW__CORE__DAGS_FOLDER: /opt/earlybell/dags
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?Run deploy/make-env first}
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /opt/airflow/passwords.json
    # A task a worker, and no more handed out than that: Airflow gives up on a task that sits in the queue for long.
    AIRFLOW__CORE__PARALLELISM: ${EARLYBELL_WORKERS:-2}
    AIRFLOW__CORE__MAX_ACTIVE_TASKS_PER_DAG: ${EARLYBELL_WORKERS:-2}
    AIRFLOW__CELERY__WORKER_CONCURRENCY: "1"
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?Run deploy/make-env first}@redis:6379/0
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?Run deploy/make-env first}@postgres:5432/airflow
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET_KEY:?Run deploy/make-env first}
    AIRFLOW__API__ENABLE_SWAGGER_UI: "false"
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?Run deploy/make-env first}
    AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: "600"
    AIRFLOW__LOGGING__BASE_LOG_FOLDER: /var/log/airflow
    AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: "90"
  env_file: .env # for the settings that you add, such as a connection
  volumes:
    - logs:/var/log/airflow
  depends_on: &prepared
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  logging: &logging
    driver: local # which rotates

# Only the services that read or write a project are given the campuses.
x-with-campuses: &with-campuses
  - logs:/var/log/airflow
  - ${EARLYBELL_CAMPUSES:?Run deploy/make-env first}:/campuses

x-checked: &checked
  interval: 60s
  timeout: 45s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run deploy/make-env first}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *checked
      interval: 5s
      test: pg_isready --host 127.0.0.1 --username airflow

  redis:
    image: redis:7.0
    restart: unless-stopped
    logging: *logging
    command: ["redis-server", "--requirepass", "${REDIS_PASSWORD:?Run deploy/make-env first}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Run deploy/make-env first}
    healthcheck:
      <<: *checked
      interval: 5s
      test: redis-cli -p $${REDIS_PORT:-6379} ping | grep PONG

  migrate:
    <<: *airflow
    build:
      context: .
      args:
        UID: ${EARLYBELL_UID:?Run deploy/make-env first}
        GID: ${EARLYBELL_GID:?Run deploy/make-env first}
    restart: "no"
    command: ["airflow", "db", "migrate"]
    depends_on:
      postgres:
        condition: service_healthy

  api-server:
    <<: *airflow
    environment:
      <<: *environment
      AIRFLOW_ADMIN_PASSWORD: ${AIRFLOW_ADMIN_PASSWORD:?Run deploy/make-env first}
    command:
      - sh
      - -ec
      - |
        (umask 077; python -c 'import json, os; print(json.dumps({"admin": os.environ["AIRFLOW_ADMIN_PASSWORD"]}))' \
          > /opt/airflow/passwords.json)
        exec airflow api-server
    ports:
      - 127.0.0.1:${EARLYBELL_PORT:-8080}:8080
    healthcheck:
      <<: *checked
      interval: 10s
      test: python -c 'import urllib.request as r; r.urlopen("http://api-server:8080/api/v2/version")'

  dag-processor:
    <<: *airflow
    command: ["airflow", "dag-processor"]
    healthcheck:
      <<: *checked
      test: airflow jobs check --job-type DagProcessorJob --local

  scheduler:
    <<: *airflow
    command: ["airflow", "scheduler", "--skip-serve-logs"]
    healthcheck:
      <<: *checked
      test: airflow jobs check --job-type SchedulerJob --local

  triggerer:
    <<: *airflow
    command: ["airflow", "triggerer", "--skip-serve-logs"]
    volumes: *with-campuses
    healthcheck:
      <<: *checked
      test: airflow jobs check --job-type TriggererJob --local

  worker:
    <<: *airflow
    command:
      - sh
      - -ec
      - |
        rm -f /opt/airflow/airflow-worker.pid
        exec airflow celery worker --skip-serve-logs --celery-hostname "celery@$$HOSTNAME"
    volumes: *with-campuses
    depends_on:
      <<: *prepared
      api-server:
        condition: service_healthy
    deploy:
      replicas: ${EARLYBELL_WORKERS:-2}
    healthcheck:
      <<: *checked
      test: celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --timeout 15 --destination "celery@$$HOSTNAME"

volumes:
  logs:
  postgres:
