# StatefulSet: one lasting world on a volume. Fleet: Agones game servers, whose worlds end with their matches.
kind: StatefulSet

image:
  repository: "" # Required: where you pushed the image.
  tag: "" # By default, the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: [] # Names of Secrets.

# Give at most one of the next four. With none, the scene is the demo.
# The text of a scene without models, as from `--set-file scene=river.toml`.
scene: ""
# A ConfigMap of the scene and its models. It holds 1 MiB in all, and no folders.
sceneConfigMap: ""
# An image, with its tag, that has them in /scene and has `cp`. It is pulled as the server's image is.
sceneImage: ""
# The source of any volume that has them, such as { persistentVolumeClaim: { claimName: town, readOnly: true } }.
sceneVolume: {}
# Where the scene file is in that ConfigMap, folder or volume. By default, scene.toml.
scenePath: ""

# A Secret whose key `tokens` has lines of `ROLE TOKEN`. A Fleet needs one, unless settings has no-auth.
# Without it, a StatefulSet makes its own on the volume.
# For JWTs, add a key `jwt` to it, and `jwt-key: /etc/cairn/tokens/jwt` to settings.
tokensSecret: ""
# A Secret of type kubernetes.io/tls. Both ports then use TLS.
tlsSecret: ""
# Whether the HTTP port is exposed as the game port is. It has the viewer, and /metrics, which needs no token.
exposeHttp: false

# Any other settings of `cairn serve`, by their keys in a config file. The server refuses a near miss of one.
settings:
  log-format: json

# The number of threads follows the CPU limit, and memory-mib and max-world-mib follow the memory limit.
resources:
  requests: { cpu: 2, memory: 1Gi }
  limits: { cpu: 2, memory: 2Gi }

nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}

statefulSet:
  storage: 10Gi
  storageClass: "" # By default, the cluster's. It must not be a network file system.
  serviceType: ClusterIP # Or NodePort or LoadBalancer, to admit players from outside.
  serviceAnnotations: {}
  # An address of each family that the cluster has. SingleStack suits a load balancer that takes only one.
  ipFamilyPolicy: PreferDualStack
  # Keeps the pod and its volume without the server, for a restore.
  maintenance: false

fleet:
  # Servers that are ready or in a match. With maxReplicas, the number to keep ready.
  replicas: 2
  # If not 0, a FleetAutoscaler grows the Fleet up to this.
  maxReplicas: 0
  # A match ends once its players have all been gone for this many seconds.
  stopWhenEmpty: 60

# Pods that take players for a StatefulSet's world, and reach it through NATS. They need tokensSecret, unless settings
# has no-auth, and they share the world's image, tlsSecret and exposeHttp.
gateways:
  enabled: false
  # With maxReplicas, the fewest.
  replicas: 2
  # If not 0, a HorizontalPodAutoscaler adds gateways up to this, to keep them at cpuPercent of the CPU they request.
  maxReplicas: 0
  cpuPercent: 70
  # Whether a drain of nodes must take gateways one at a time.
  disruptionBudget: true
  # The world's name on the broker, which no other world there may have. By default, the release's.
  world: ""
  # A Secret whose key `gateway-key` has 32 bytes or more. Without it, the chart makes one.
  keySecret: ""
  # Gateways take the world's settings, apart from memory-mib and threads. These go over them.
  settings: {}
  # A gateway uses about one core, so grow by pods. Its memory-mib follows the memory limit.
  resources:
    requests: { cpu: 1, memory: 512Mi }
    limits: { cpu: 2, memory: 2Gi }
  # As for statefulSet.
  serviceType: ClusterIP
  serviceAnnotations: {}
  ipFamilyPolicy: PreferDualStack
  # The world's do not apply to gateways.
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podAnnotations: {}

# The broker, which is used only with gateways. The chart runs one, unless `external` names yours.
nats:
  replicas: 1 # Or 3, to survive the loss of one.
  image: nats:2.12.8-alpine # It is pulled as the server's image is.
  # A Secret whose key `nats-password` has only letters and digits. Without it, the chart makes one.
  passwordSecret: ""
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { cpu: 2, memory: 1Gi }
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podAnnotations: {}
  external:
    # Such as [tls://nats.example.org:4222].
    urls: []
    # Or, for URLs with a password or token, a Secret whose key `urls` has them, with commas between.
    urlsSecret: ""
    # A Secret whose key `nats.creds` is a user's credentials file.
    credsSecret: ""
    # A Secret whose key `ca.crt` has the authority that signed the broker's certificate.
    caSecret: ""
    # A Secret of type kubernetes.io/tls, for a broker that asks its clients for a certificate.
    tlsSecret: ""

# For the Prometheus Operator.
monitoring:
  podMonitor: false
  # With tlsSecret, how to verify the certificate, such as { serverName: ... }.
  tlsConfig: {}
  # The text of a rule file, as from `--set-file monitoring.rules=deploy/prometheus/alerts.yml`.
  rules: ""
  # By which your Prometheus selects them.
  labels: {}
