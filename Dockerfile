# The sidecar of argocd-repo-server. `--target with-helmfile` adds helmfile. See docs/argocd.md.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUNTIME_IMAGE=docker.io/library/debian:bookworm-slim
ARG HELMFILE_IMAGE=ghcr.io/helmfile/helmfile:v1.5.2

FROM ${BUILD_IMAGE} AS helm
ARG HELM_MIRROR=https://get.helm.sh
ARG HELM_VERSION=v3.19.4
ARG HELM_SHA256_AMD64=759c656fbd9c11e6a47784ecbeac6ad1eb16a9e76d202e51163ab78504848862
ARG HELM_SHA256_ARM64=9e1064f5de43745bdedbff2722a1674d0397bc4b4d8d8196d52a2b730909fe62
WORKDIR /helm
RUN case "$(uname -m)" in \
      x86_64) arch=amd64 sum=$HELM_SHA256_AMD64 ;; \
      aarch64) arch=arm64 sum=$HELM_SHA256_ARM64 ;; \
      *) echo "there is no checksum of helm for $(uname -m)" >&2; exit 1 ;; \
    esac \
 && curl --fail --silent --show-error --location --retry 3 --output helm.tar.gz \
      "$HELM_MIRROR/helm-$HELM_VERSION-linux-$arch.tar.gz" \
 && echo "$sum  helm.tar.gz" | sha256sum --check --strict \
 && tar --extract --gzip --no-same-owner --strip-components=1 --file helm.tar.gz "linux-$arch/helm"

FROM ${BUILD_IMAGE} AS build
WORKDIR /krmfn
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
COPY functions functions
COPY bundled bundled
RUN cargo build --locked --release

FROM ${RUNTIME_IMAGE} AS runtime
# ssh is for remote bases, and wants its user to have a name.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates openssh-client \
 && rm -rf /var/lib/apt/lists/* \
 && ln -s /app/config/ssh/ssh_known_hosts /etc/ssh/ssh_known_hosts \
 && useradd --system --uid 999 --home-dir /home/argocd argocd
COPY --from=helm /helm/helm /usr/local/bin/helm
COPY --from=build /krmfn/target/release/krmfn /usr/local/bin/krmfn
COPY LICENSE /usr/local/share/krmfn/LICENSE
COPY plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
# Only /tmp is written to, so the root file system can be read-only.
# Argo CD hands a repository's login over through `argocd`, which its init container puts in /var/run/argocd.
# The two folders in /usr/local/share are for images that build on this one. kustomize's own are searched too.
ENV HOME=/home/argocd \
    PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/var/run/argocd \
    KRMFN_CACHE_DIR=/tmp/krmfn \
    KRMFN_PRECOMPILED=/usr/local/share/krmfn/compiled \
    KRMFN_PLUGIN_ROOT=/usr/local/share/krmfn/plugins
USER 999
# The repo server's init container puts this on a shared volume.
CMD ["/var/run/argocd/argocd-cmp-server"]

FROM ${HELMFILE_IMAGE} AS helmfile

FROM runtime AS with-helmfile
COPY --from=helmfile /usr/local/bin/helmfile /usr/local/bin/helmfile

FROM runtime
