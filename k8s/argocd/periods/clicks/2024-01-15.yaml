job: custom
name: clicks
period: "2024-01-15"
revision: 1
operator: apache
chart:
  revision: v0.3.0 # a tag or a commit, never a branch
image:
  repository: registry.example.com/evenkeel
  tag: 0.3.0
custom:
  image: registry.example.com/clicks:3.2
  file: local:///opt/job/clicks.py
sla:
  duration: 1h
  due: 6h
