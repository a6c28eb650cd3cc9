# kind create cluster --config k8s/kind/cluster.yaml
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  # One node, so that every pod can mount the same local volume.
  - role: control-plane
