FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
# The pins come first, so that a change to the code reuses their layer.
COPY requirements.txt .
RUN python -m venv /opt/scorewright && /opt/scorewright/bin/pip install -r requirements.txt
COPY . .
RUN /opt/scorewright/bin/pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data scorewright \
    && install -d -o scorewright -g scorewright -m 700 /data
COPY --from=build /opt/scorewright /opt/scorewright
ENV PATH=/opt/scorewright/bin:$PATH PYTHONUNBUFFERED=1 SCOREWRIGHT_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
CMD ["scorewright", "web", "--host", "0.0.0.0", "--port", "8000"]
