# An OpenTelemetry Collector (contrib distribution, 0.120 or later) for a fleet that runs with EVENT_ONLY.
# Traces and metrics then hold no content, and the events that do are sent to a store of their own.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:LISTEN_ADDRESS}:4318

processors:
  memory_limiter:
    check_interval: 1s
    limit_percentage: 80
  batch:

connectors:
  routing:
    default_pipelines: [logs/application]
    table:
      # By scope and not by event name, because exception and evaluation events can hold content too.
      - context: log
        condition: instrumentation_scope.name == "genaitrace"
        pipelines: [logs/content]

exporters:
  otlphttp/general:
    endpoint: ${env:BACKEND_URL}
  otlphttp/content:
    endpoint: ${env:CONTENT_STORE_URL}
  prometheus:
    endpoint: ${env:LISTEN_ADDRESS}:8889

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [otlphttp/general]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [prometheus]
    logs:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [routing]
    logs/application:
      receivers: [routing]
      processors: [batch]
      exporters: [otlphttp/general]
    logs/content:
      receivers: [routing]
      processors: [batch]
      exporters: [otlphttp/content]
