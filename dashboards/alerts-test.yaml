# Run with: promtool test rules alerts-test.yaml
rule_files: [prometheus-rules.yaml]
evaluation_interval: 1m
tests:
  - name: Skew pages, and a straggler that lasts is a ticket
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0+60x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="running"}', values: 1x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="3", verdict="data_skew", operator="SortMergeJoin on user_id"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="3"}', values: 20.4x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="4", verdict="straggler", operator="Scan parquet"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="4"}', values: 30.7x150}
    alert_rule_test:
      - alertname: EvenkeelDataSkew
        eval_time: 0m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", stage: "3", operator: "SortMergeJoin on user_id", severity: "page"}
            exp_annotations:
              summary: One task of a stage has far more data than the others.
              description: 'trips 2024-03: in stage 3 (SortMergeJoin on user_id) the slowest task takes 20.4 times as long as a typical one, and reads more. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelDataSkew.md
      - {alertname: EvenkeelStraggler, eval_time: 0m}
      - alertname: EvenkeelStraggler
        eval_time: 2m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", stage: "4", operator: "Scan parquet", severity: "ticket"}
            exp_annotations:
              summary: One task of a stage is slow although its data is even.
              description: 'trips 2024-03: in stage 4 (Scan parquet) the slowest task takes 30.7 times as long as a typical one, on the same amount of data. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelStraggler.md
      - {alertname: EvenkeelRunSilent, eval_time: 30m}
      - {alertname: EvenkeelRunFailed, eval_time: 30m}

  - name: The page names the hot key and the strategy
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="engagement", period="2024-01-15", trigger="regular"}', values: 0x5}
      - {series: 'evenkeel_stage_verdict{name="engagement", period="2024-01-15", stage="3", verdict="data_skew", operator="SortMergeJoin on user_id", hot_key="user_id 7 holds 40% of rows", fix="--strategy broadcast"}', values: 1x5}
      - {series: 'evenkeel_stage_skew_ratio{name="engagement", period="2024-01-15", stage="3"}', values: 120x5}
    alert_rule_test:
      - alertname: EvenkeelDataSkew
        eval_time: 1m
        exp_alerts:
          - exp_labels: {name: "engagement", period: "2024-01-15", trigger: "regular", stage: "3", operator: "SortMergeJoin on user_id", hot_key: "user_id 7 holds 40% of rows", fix: "--strategy broadcast", severity: "page"}
            exp_annotations:
              summary: One task of a stage has far more data than the others.
              description: 'engagement 2024-01-15: user_id 7 holds 40% of rows; run: evenkeel rerun engagement 2024-01-15 --strategy broadcast --replace'
              runbook_url: docs/runbooks/EvenkeelDataSkew.md

  - name: A backfill's skew is a ticket
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="backfill"}', values: 0x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="3", verdict="data_skew", operator="SortMergeJoin on user_id"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="3"}', values: 20.4x150}
    alert_rule_test:
      - alertname: EvenkeelDataSkew
        eval_time: 1m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "backfill", stage: "3", operator: "SortMergeJoin on user_id", severity: "ticket"}
            exp_annotations:
              summary: One task of a stage has far more data than the others.
              description: 'trips 2024-03: in stage 3 (SortMergeJoin on user_id) the slowest task takes 20.4 times as long as a typical one, and reads more. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelDataSkew.md

  - name: A high ratio of short tasks is no alert
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="3", verdict="ok", operator="Scan"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="3"}', values: 234x150}
    alert_rule_test:
      - {alertname: EvenkeelDataSkew, eval_time: 5m}
      - {alertname: EvenkeelStraggler, eval_time: 5m}

  - name: A failed, skewed and late run stops alerting a day after its end
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: -85800x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="failed"}', values: 1x150}
      - {series: 'evenkeel_run_duration_seconds{name="trips", period="2024-03"}', values: 4500x150}
      - {series: 'evenkeel_run_sla_seconds{name="trips", period="2024-03"}', values: 3600x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="3", verdict="data_skew", operator="SortMergeJoin on user_id"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="3"}', values: 20.4x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", stage="4", verdict="straggler", operator="Scan parquet"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", stage="4"}', values: 30.7x150}
    alert_rule_test:
      - alertname: EvenkeelRunFailed
        eval_time: 9m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page"}
            exp_annotations:
              summary: A run has failed.
              description: 'trips 2024-03: the run failed, or its driver died. Run: evenkeel status trips'
              runbook_url: docs/runbooks/EvenkeelRunFailed.md
      - alertname: EvenkeelSlaMissed
        eval_time: 9m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page"}
            exp_annotations:
              summary: A run has taken longer than its SLA.
              description: 'trips 2024-03: it has taken 125% of its SLA. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelSlaMissed.md
      - {alertname: EvenkeelRunSilent, eval_time: 9m}
      - {alertname: EvenkeelRunFailed, eval_time: 11m}
      - {alertname: EvenkeelSlaMissed, eval_time: 11m}
      - {alertname: EvenkeelDataSkew, eval_time: 11m}
      - {alertname: EvenkeelStraggler, eval_time: 11m}

  - name: An SLA is first at risk and then missed
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0+60x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="running"}', values: 1x150}
      - {series: 'evenkeel_run_duration_seconds{name="trips", period="2024-03"}', values: 0+60x150}
      - {series: 'evenkeel_run_sla_seconds{name="trips", period="2024-03"}', values: 3600x150}
    alert_rule_test:
      - {alertname: EvenkeelSlaAtRisk, eval_time: 47m}
      - alertname: EvenkeelSlaAtRisk
        eval_time: 54m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page"}
            exp_annotations:
              summary: A run has used most of its SLA and is still going.
              description: 'trips 2024-03: it has used 90% of its SLA. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelSlaAtRisk.md
      - {alertname: EvenkeelSlaMissed, eval_time: 60m}
      - {alertname: EvenkeelSlaAtRisk, eval_time: 66m}
      - alertname: EvenkeelSlaMissed
        eval_time: 66m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page"}
            exp_annotations:
              summary: A run has taken longer than its SLA.
              description: 'trips 2024-03: it has taken 110% of its SLA. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelSlaMissed.md

  - name: A run that ended just in time is not at risk
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="failed"}', values: 0x150}
      - {series: 'evenkeel_run_duration_seconds{name="trips", period="2024-03"}', values: 3500x150}
      - {series: 'evenkeel_run_sla_seconds{name="trips", period="2024-03"}', values: 3600x150}
    alert_rule_test:
      - {alertname: EvenkeelSlaAtRisk, eval_time: 10m}
      - {alertname: EvenkeelSlaMissed, eval_time: 10m}
      - {alertname: EvenkeelRunFailed, eval_time: 10m}
      - {alertname: EvenkeelRunSilent, eval_time: 10m}

  - name: A running run that is not heard of is silent
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="running"}', values: 1x150}
    alert_rule_test:
      - {alertname: EvenkeelRunSilent, eval_time: 5m}
      - alertname: EvenkeelRunSilent
        eval_time: 7m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page"}
            exp_annotations:
              summary: A run has stopped reporting without an end.
              description: 'trips 2024-03: nothing was heard of it for 7 minutes. Run: evenkeel status trips'
              runbook_url: docs/runbooks/EvenkeelRunSilent.md

  - name: The latest month is held against earlier months that succeeded
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2023-12", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2023-12", state="failed"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2023-12", span="month"}', values: 1x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2023-12"}', values: 90x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2023-12"}', values: 9e10x150}
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-01", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-01", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2024-01", span="month"}', values: 2x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2024-01"}', values: 2x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2024-01"}', values: 1e9x150}
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-02-10", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-02-10", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2024-02-10", span="day"}', values: 3x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2024-02-10"}', values: 90x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2024-02-10"}', values: 1x150}
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2024-03", span="month"}', values: 4x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2024-03"}', values: 6x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2024-03"}', values: 4e9x150}
    alert_rule_test:
      - alertname: EvenkeelSkewRegression
        eval_time: 1m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "ticket", span: "month"}
            exp_annotations:
              summary: The latest period is far more uneven than those before it.
              description: 'trips 2024-03: its worst max/median task time is 3.0 times that of earlier periods. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelSkewRegression.md
      - alertname: EvenkeelShuffleReadGrowth
        eval_time: 1m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "ticket", span: "month"}
            exp_annotations:
              summary: The latest period shuffles far more data than those before it.
              description: 'trips 2024-03: it read 4.0 times the shuffle data of earlier periods. Run: evenkeel explain trips 2024-03'
              runbook_url: docs/runbooks/EvenkeelShuffleReadGrowth.md

  - name: An earlier month that is worse than the latest is no regression
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-02", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-02", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2024-02", span="month"}', values: 1x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2024-02"}', values: 9x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2024-02"}', values: 9e9x150}
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_run_state{name="trips", period="2024-03", state="succeeded"}', values: 1x150}
      - {series: 'evenkeel_period_start_timestamp_seconds{name="trips", period="2024-03", span="month"}', values: 2x150}
      - {series: 'evenkeel_run_worst_task_time_ratio{name="trips", period="2024-03"}', values: 4x150}
      - {series: 'evenkeel_run_shuffle_read_bytes{name="trips", period="2024-03"}', values: 1e9x150}
    alert_rule_test:
      - {alertname: EvenkeelSkewRegression, eval_time: 1m}
      - {alertname: EvenkeelShuffleReadGrowth, eval_time: 1m}

  - name: Skew that a setting can fix comes with the command
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="trips", period="2024-03", trigger="regular", namespace="data"}', values: 0x150}
      - {series: 'evenkeel_stage_verdict{name="trips", period="2024-03", namespace="data", verdict="data_skew", fix="--conf spark.sql.autoBroadcastJoinThreshold=64m", stage="3", operator="SortMergeJoin on user_id"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="trips", period="2024-03", namespace="data", stage="3"}', values: 20.4x150}
    alert_rule_test:
      - alertname: EvenkeelDataSkew
        eval_time: 0m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", stage: "3", operator: "SortMergeJoin on user_id", severity: "page", namespace: "data", fix: "--conf spark.sql.autoBroadcastJoinThreshold=64m"}
            exp_annotations:
              summary: One task of a stage has far more data than the others.
              description: 'trips 2024-03: in stage 3 (SortMergeJoin on user_id) the slowest task takes 20.4 times as long as a typical one, and reads more. Run: evenkeel rerun trips 2024-03 --conf spark.sql.autoBroadcastJoinThreshold=64m --replace -n data'
              runbook_url: docs/runbooks/EvenkeelDataSkew.md

  - name: A hot key that the job found is named
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_last_seen_timestamp_seconds{name="engagement", period="2024-01-15", trigger="regular"}', values: 0x150}
      - {series: 'evenkeel_stage_verdict{name="engagement", period="2024-01-15", verdict="data_skew", hot_key="user_id 7 holds 40% of rows", fix="--strategy broadcast", stage="3", operator="SortMergeJoin on user_id"}', values: 1x150}
      - {series: 'evenkeel_stage_skew_ratio{name="engagement", period="2024-01-15", stage="3"}', values: 120x150}
    alert_rule_test:
      - alertname: EvenkeelDataSkew
        eval_time: 0m
        exp_alerts:
          - exp_labels: {name: "engagement", period: "2024-01-15", trigger: "regular", stage: "3", operator: "SortMergeJoin on user_id", severity: "page", hot_key: "user_id 7 holds 40% of rows", fix: "--strategy broadcast"}
            exp_annotations:
              summary: One task of a stage has far more data than the others.
              description: 'engagement 2024-01-15: user_id 7 holds 40% of rows; run: evenkeel rerun engagement 2024-01-15 --strategy broadcast --replace'
              runbook_url: docs/runbooks/EvenkeelDataSkew.md

  - name: A bad image alerts sooner than a pod that waits for a node
    interval: 1m
    input_series:
      - {series: 'evenkeel_run_not_started_seconds{name="trips", period="2024-03", trigger="regular", reason="image_pull"}', values: 0+60x150}
      - {series: 'evenkeel_run_not_started_seconds{name="trips", period="2024-02", trigger="regular", reason="unschedulable"}', values: 0+60x150}
    alert_rule_test:
      - {alertname: EvenkeelRunNotStarted, eval_time: 1m}
      - alertname: EvenkeelRunNotStarted
        eval_time: 10m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", trigger: "regular", severity: "page", reason: "image_pull"}
            exp_annotations:
              summary: Something keeps a run from starting.
              description: 'trips 2024-03: it has not started (image_pull). Run: evenkeel status trips'
              runbook_url: docs/runbooks/EvenkeelRunNotStarted.md

  - name: An overdue period alerts until it succeeds
    interval: 1m
    input_series:
      - {series: 'evenkeel_period_overdue_seconds{name="trips", period="2024-03"}', values: 5400x3 stale}
    alert_rule_test:
      - alertname: EvenkeelPeriodOverdue
        eval_time: 2m
        exp_alerts:
          - exp_labels: {name: "trips", period: "2024-03", severity: "page"}
            exp_annotations:
              summary: A period is past its due time and has not succeeded.
              description: 'trips 2024-03: it was due 1.5 hours ago. Run: evenkeel status trips'
              runbook_url: docs/runbooks/EvenkeelPeriodOverdue.md
      - {alertname: EvenkeelPeriodOverdue, eval_time: 5m}

  - name: A monitor that stays down alerts
    interval: 1m
    input_series:
      - {series: 'up{job="evenkeel-monitor", namespace="data"}', values: "0+0x20"}
    alert_rule_test:
      - {alertname: EvenkeelMonitorDown, eval_time: 4m}
      - alertname: EvenkeelMonitorDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {namespace: "data", severity: "page"}
            exp_annotations:
              summary: The monitor is not working, so no queued run can start.
              description: 'Run: kubectl logs deployment/evenkeel-monitor -n data'
              runbook_url: docs/runbooks/EvenkeelMonitorDown.md
