# Build from the repository's root: docker build --file docker/Dockerfile --tag bodycue .
FROM python:3.14-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv --without-pip /opt/bodycue
RUN python -m pip --python /opt/bodycue/bin/python install --no-cache-dir ".[nats]"

FROM python:3.14-slim
COPY --from=build /opt/bodycue /opt/bodycue
COPY docker/healthcheck.py /opt/bodycue/healthcheck.py
RUN useradd --uid 10001 --create-home bodycue && install --directory --owner bodycue --mode 700 /data
USER 10001
# A container has no Kinect. Its token is given at run time, or made then and kept in /data.
ENV PATH=/opt/bodycue/bin:$PATH \
    BODYCUE_HOST=0.0.0.0 \
    BODYCUE_PORT=8470 \
    BODYCUE_SOURCE=none \
    BODYCUE_DATA_DIR=/data
VOLUME /data
EXPOSE 8470
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s CMD ["python", "/opt/bodycue/healthcheck.py"]
ENTRYPOINT ["bodycue"]
CMD ["serve"]
