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

# For the Prometheus Operator.
monitoring:
  podMonitor: false
  # With tlsSecret, how to verify the certificate, such as { serverName: ... }.
  tlsConfig: {}
  # The text of a rule file, as from `--set-file monitoring.rules=deploy/prometheus/alerts.yml`.
  rules: ""
  # By which your Prometheus selects the two.
  labels: {}
