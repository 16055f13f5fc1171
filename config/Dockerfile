# From the top of the checkout: docker build -f config/Dockerfile -t howdah .
FROM debian:12 AS build
COPY . /src
RUN /src/scripts/package

FROM debian:12-slim
RUN --mount=from=build,source=/src/build/packages,target=/packages \
    apt-get update && apt-get install -y --no-install-recommends /packages/howdah_*.deb && rm -rf /var/lib/apt/lists/*
USER howdah
EXPOSE 8080
ENTRYPOINT ["howdah"]
CMD ["serve", "--config", "/etc/howdah/howdah.ini", "--set", "server.listen=0.0.0.0:8080"]
