# A PySpark job of your own, sized for a cluster on one machine. docs/tutorial.md runs it.
job: custom
name: orders
operator: none
custom:
  image: orders:1
  file: local:///opt/job/job.py
  sparkVersion: 4.0.1
  args: []
driver: {memory: 1g, cpuRequest: 100m}
executor: {instances: 1, cores: 2, memory: 1g, cpuRequest: 100m}
