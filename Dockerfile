FROM python:3.11-slim AS build
RUN pip install --no-cache-dir 'uv>=0.13,<0.14'
ENV UV_PROJECT_ENVIRONMENT=/opt/askmart UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# Dependencies first, so that a change of code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra trino --extra clickhouse --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra trino --extra clickhouse --no-editable

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 askmart && install -d -o askmart /data
COPY --from=build /opt/askmart /opt/askmart
ENV PATH=/opt/askmart/bin:$PATH DATA_DIR=/data
USER askmart
WORKDIR /data
VOLUME /data
ENTRYPOINT ["askmart"]
CMD ["bot"]
