"""OpenTelemetry tracing for Amazon Bedrock through boto3 and aiobotocore."""
