FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir "/source[cluster]" && rm -r /source && mkdir -m 777 /cache
COPY docker/as-owner.sh /
WORKDIR /data
ENTRYPOINT ["sh", "/as-owner.sh", "graphcat"]
