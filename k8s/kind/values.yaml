# Values of helm/evenkeel for kind, whose volumes are local to its one node.
data:
  accessMode: ReadWriteOnce
monitor:
  maxRunning: 1
bundled:
  enabled: true
