job: trips
name: green
period: "2025-10"
revision: 1
chart:
  revision: v0.3.0 # a tag or a commit, never a branch
image:
  repository: registry.example.com/evenkeel
  tag: 0.3.0
trips:
  service: green
input:
  prepare: download
sla:
  duration: 30m
