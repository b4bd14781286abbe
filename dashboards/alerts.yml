# Prometheus alert rules for the default (`classic`) metrics. The thresholds are starting points: set your own.
groups:
  - name: genaitrace
    rules:
      - alert: GenAISlowCalls
        expr: |
          histogram_quantile(0.95, sum by (job, gen_ai_request_model, le) (
            rate(gen_ai_client_operation_duration_seconds_bucket{gen_ai_request_model!=""}[5m])
          )) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "p95 of calls to {{ $labels.gen_ai_request_model }} is {{ $value | humanizeDuration }}"

      - alert: GenAISlowFirstChunk
        expr: |
          histogram_quantile(0.95, sum by (job, gen_ai_request_model, le) (
            rate(gen_ai_client_operation_time_to_first_chunk_seconds_bucket[5m])
          )) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "p95 wait for output from {{ $labels.gen_ai_request_model }} is {{ $value | humanizeDuration }}"

      - alert: GenAIErrors
        expr: |
          sum by (job, gen_ai_request_model) (rate(gen_ai_client_operation_duration_seconds_count{error_type!=""}[5m]))
            / sum by (job, gen_ai_request_model) (rate(gen_ai_client_operation_duration_seconds_count[5m]))
            > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.gen_ai_request_model }} fail"

      - alert: GenAIHighTokenUse
        expr: |
          60 * sum by (job, gen_ai_request_model) (rate(gen_ai_client_token_usage_sum[5m])) > 1000000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gen_ai_request_model }} is using {{ $value | humanize }} tokens a minute"

      - alert: GenAIHighCost
        expr: |
          3600 * sum by (job, gen_ai_request_model) (rate(genaitrace_cost_usd_total[5m])) > 50
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.gen_ai_request_model }} is costing {{ $value | humanize }} USD an hour"
