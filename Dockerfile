# Earlybell and Airflow, for every Airflow service of docker-compose.yml.
FROM python:3.11-slim-bookworm

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

COPY . /opt/earlybell
RUN pip install --no-cache-dir --constraint /opt/earlybell/constraints.txt '/opt/earlybell[celery]'

# The owner of the campuses' folder, so that what a run writes there is theirs.
ARG UID
ARG GID
RUN groupadd --non-unique --gid "$GID" earlybell \
    && useradd --non-unique --uid "$UID" --gid "$GID" --create-home earlybell \
    && install --directory --owner earlybell --group earlybell --mode 700 /opt/airflow /var/log/airflow
USER earlybell
WORKDIR /opt/airflow
