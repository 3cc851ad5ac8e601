# Any Debian or Ubuntu that ./dev can build on.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# The package knows which libraries the program was linked against, so no list of them is kept here.
RUN ./dev package && dpkg-deb --field build/cairn_*.deb Depends >build/depends

FROM ${BASE}
COPY --from=build /src/build/depends /tmp/depends
RUN apt-get update -qq \
  && DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends "$(cat /tmp/depends)" \
  && apt-get clean \
  && rm -rf /var/lib/apt/lists/* /tmp/depends \
  && useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin cairn \
  && install -d -o cairn -g cairn -m 0750 /data /backups
COPY --from=build /src/build/cairn /usr/bin/cairn

ENV CAIRN_LISTEN=0.0.0.0:7420 CAIRN_HTTP=0.0.0.0:7421 CAIRN_DATA=/data CAIRN_MAKE_TOKENS=true
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /data
WORKDIR /data
EXPOSE 7420 7421
# Live, not ready: a large world that is still loading must not be restarted.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["cairn", "health"]
ENTRYPOINT ["cairn"]
CMD ["serve"]
