# UNBUILT: no Docker engine has built this file. docs/deployment.md says what was tried in its place.
# From the root of a clone: docker build -f deploy/Dockerfile -t beckon .
FROM node:24-bookworm-slim AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN node bin/task.js build && npm ci --ignore-scripts --omit=dev

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /build/package.json /build/LICENSE ./
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/assets assets
COPY --from=build /build/bin bin
COPY --from=build /build/deploy deploy
COPY --from=build /build/dist dist
COPY --from=build /build/engines engines
COPY --from=build /build/prompts prompts
RUN ln -s /app/bin/beckon.js /usr/local/bin/beckon && install -d -o node -g node -m 700 /data /models
ENV BECKON_HOME=/data BECKON_MODELS_DIR=/models BECKON_LOG_TO=stdout BECKON_PUBLIC_HOST=0.0.0.0 BECKON_PUBLIC_PORT=8100
USER node
VOLUME ["/data", "/models"]
EXPOSE 8100
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.BECKON_PUBLIC_PORT}/ready`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["beckon"]
CMD ["--no-voice"]
