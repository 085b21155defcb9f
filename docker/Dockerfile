FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source && mkdir -m 777 /cache
ENV GRAPHCAT_CACHE=/cache HF_HOME=/cache/huggingface
WORKDIR /data
ENTRYPOINT ["graphcat"]
