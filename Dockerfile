FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/sayso \
    && /opt/sayso/bin/pip install --no-cache-dir --constraint requirements.lock ".[models,stripe]"

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 sayso
# The user owns it, so that an image based on this one can run `pip install`.
COPY --from=build --chown=10001 /opt/sayso /opt/sayso
ENV PATH=/opt/sayso/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
# Your graphs, langgraph.json and sayso.toml go here.
WORKDIR /home/sayso
EXPOSE 8000
# urlopen alone would send this through HTTP_PROXY.
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["sayso"]
CMD ["serve", "--host", "0.0.0.0"]
