"""Every attribute, metric and event name that genaitrace emits.

The `gen_ai.*` and `mcp.*` names follow the GenAI semantic conventions v0.1.0. They are spelled out here because the
constants in `opentelemetry-semantic-conventions` predate that release. Names of our own start with `genaitrace.`.
"""

from typing import Final, Literal, get_args

from opentelemetry.semconv.attributes import client_attributes, error_attributes, network_attributes, server_attributes

SCHEMA_URL: Final = "https://opentelemetry.io/schemas/semconv-genai-dev/0.1.0-dev"

# Values of `gen_ai.operation.name`
CHAT: Final = "chat"
GENERATE_CONTENT: Final = "generate_content"
TEXT_COMPLETION: Final = "text_completion"
EMBEDDINGS: Final = "embeddings"
FETCH_RESPONSE: Final = "fetch_response"
RETRIEVAL: Final = "retrieval"
CREATE_AGENT: Final = "create_agent"
INVOKE_AGENT: Final = "invoke_agent"
INVOKE_WORKFLOW: Final = "invoke_workflow"
PLAN: Final = "plan"
EXECUTE_TOOL: Final = "execute_tool"
INFERENCE_OPERATIONS: Final = (CHAT, GENERATE_CONTENT, TEXT_COMPLETION)
MemoryOperation = Literal[
    "create_memory_store",
    "delete_memory_store",
    "search_memory",
    "create_memory",
    "update_memory",
    "upsert_memory",
    "delete_memory",
]
MEMORY_OPERATIONS: Final[tuple[str, ...]] = get_args(MemoryOperation)

# Values of `gen_ai.response.finish_reasons`
FINISH_STOP: Final = "stop"
FINISH_LENGTH: Final = "length"
FINISH_TOOL_CALL: Final = "tool_call"
FINISH_CONTENT_FILTER: Final = "content_filter"
FINISH_ERROR: Final = "error"
FINISH_INTERRUPTED: Final = "interrupted"

# Values of `error.type`, for a failure with no code or exception
ERROR_OTHER: Final = "_OTHER"
ERROR_TOOL: Final = "tool_error"

# Any operation
OPERATION_NAME: Final = "gen_ai.operation.name"
PROVIDER_NAME: Final = "gen_ai.provider.name"
CONVERSATION_ID: Final = "gen_ai.conversation.id"
SERVER_ADDRESS: Final = server_attributes.SERVER_ADDRESS
SERVER_PORT: Final = server_attributes.SERVER_PORT
ERROR_TYPE: Final = error_attributes.ERROR_TYPE
EXCEPTION_TYPE: Final = "exception.type"
EXCEPTION_MESSAGE: Final = "exception.message"
EXCEPTION_STACKTRACE: Final = "exception.stacktrace"

# Requests
REQUEST_MODEL: Final = "gen_ai.request.model"
REQUEST_STREAM: Final = "gen_ai.request.stream"
REQUEST_STREAM_CURSOR: Final = "gen_ai.request.stream_cursor"
REQUEST_CHOICE_COUNT: Final = "gen_ai.request.choice.count"
REQUEST_SEED: Final = "gen_ai.request.seed"
REQUEST_MAX_TOKENS: Final = "gen_ai.request.max_tokens"
REQUEST_TEMPERATURE: Final = "gen_ai.request.temperature"
REQUEST_TOP_P: Final = "gen_ai.request.top_p"
REQUEST_TOP_K: Final = "gen_ai.request.top_k"
REQUEST_FREQUENCY_PENALTY: Final = "gen_ai.request.frequency_penalty"
REQUEST_PRESENCE_PENALTY: Final = "gen_ai.request.presence_penalty"
REQUEST_STOP_SEQUENCES: Final = "gen_ai.request.stop_sequences"
REQUEST_REASONING_LEVEL: Final = "gen_ai.request.reasoning.level"
REQUEST_PREVIOUS_RESPONSE_ID: Final = "gen_ai.request.previous_response.id"
REQUEST_SERVICE_TIER: Final = "gen_ai.request.service_tier"
REQUEST_ENCODING_FORMATS: Final = "gen_ai.request.encoding_formats"
OUTPUT_TYPE: Final = "gen_ai.output.type"
PROMPT_NAME: Final = "gen_ai.prompt.name"
PROMPT_VERSION: Final = "gen_ai.prompt.version"
CONVERSATION_COMPACTED: Final = "gen_ai.conversation.compacted"
EMBEDDINGS_DIMENSION_COUNT: Final = "gen_ai.embeddings.dimension.count"

# Responses
RESPONSE_ID: Final = "gen_ai.response.id"
RESPONSE_MODEL: Final = "gen_ai.response.model"
RESPONSE_STATUS: Final = "gen_ai.response.status"
RESPONSE_FINISH_REASONS: Final = "gen_ai.response.finish_reasons"
RESPONSE_SERVICE_TIER: Final = "gen_ai.response.service_tier"
RESPONSE_TIME_TO_FIRST_CHUNK: Final = "gen_ai.response.time_to_first_chunk"

# Tokens. The two totals include every other count.
INPUT_TOKENS: Final = "gen_ai.usage.input_tokens"
OUTPUT_TOKENS: Final = "gen_ai.usage.output_tokens"
CACHE_READ_TOKENS: Final = "gen_ai.usage.cache_read.input_tokens"
CACHE_WRITE_TOKENS: Final = "gen_ai.usage.cache_write.input_tokens"
REASONING_TOKENS: Final = "gen_ai.usage.reasoning.output_tokens"
MODALITIES: Final = ("text", "image", "audio")
MODAL_INPUT_TOKENS: Final = {modality: f"gen_ai.usage.{modality}.input_tokens" for modality in MODALITIES}
MODAL_OUTPUT_TOKENS: Final = {modality: f"gen_ai.usage.{modality}.output_tokens" for modality in MODALITIES}
MODAL_CACHE_READ_TOKENS: Final = {
    modality: f"gen_ai.usage.{modality}.cache_read.input_tokens" for modality in MODALITIES
}
TOKEN_TYPE: Final = "gen_ai.token.type"
TOKEN_MODALITY: Final = "gen_ai.token.modality"

# Agents, tools, retrieval, memory and evaluations
AGENT_NAME: Final = "gen_ai.agent.name"
AGENT_ID: Final = "gen_ai.agent.id"
AGENT_VERSION: Final = "gen_ai.agent.version"
AGENT_DESCRIPTION: Final = "gen_ai.agent.description"
DATA_SOURCE_ID: Final = "gen_ai.data_source.id"
TOOL_NAME: Final = "gen_ai.tool.name"
TOOL_TYPE: Final = "gen_ai.tool.type"
TOOL_CALL_ID: Final = "gen_ai.tool.call.id"
RETRIEVAL_TOP_K: Final = "gen_ai.retrieval.top_k"
MEMORY_STORE_ID: Final = "gen_ai.memory.store.id"
MEMORY_RECORD_ID: Final = "gen_ai.memory.record.id"
MEMORY_RECORD_COUNT: Final = "gen_ai.memory.record.count"
EVALUATION_NAME: Final = "gen_ai.evaluation.name"
EVALUATION_SCORE_VALUE: Final = "gen_ai.evaluation.score.value"
EVALUATION_SCORE_LABEL: Final = "gen_ai.evaluation.score.label"

# Content: these are written by the content gate and by nothing else.
SYSTEM_INSTRUCTIONS: Final = "gen_ai.system_instructions"
INPUT_MESSAGES: Final = "gen_ai.input.messages"
OUTPUT_MESSAGES: Final = "gen_ai.output.messages"
PROMPT_VARIABLES: Final = "gen_ai.prompt.variables"
TOOL_DEFINITIONS: Final = "gen_ai.tool.definitions"
TOOL_DESCRIPTION: Final = "gen_ai.tool.description"
TOOL_CALL_ARGUMENTS: Final = "gen_ai.tool.call.arguments"
TOOL_CALL_RESULT: Final = "gen_ai.tool.call.result"
RETRIEVAL_QUERY_TEXT: Final = "gen_ai.retrieval.query.text"
RETRIEVAL_DOCUMENTS: Final = "gen_ai.retrieval.documents"
MEMORY_QUERY_TEXT: Final = "gen_ai.memory.query.text"
MEMORY_RECORDS: Final = "gen_ai.memory.records"
EVALUATION_EXPLANATION: Final = "gen_ai.evaluation.explanation"
REF_SUFFIX: Final = "_ref"

# One provider's
OPENAI_API_TYPE: Final = "openai.api.type"
OPENAI_REQUEST_SERVICE_TIER: Final = "openai.request.service_tier"
OPENAI_RESPONSE_SERVICE_TIER: Final = "openai.response.service_tier"
OPENAI_SYSTEM_FINGERPRINT: Final = "openai.response.system_fingerprint"
BEDROCK_GUARDRAIL_ID: Final = "aws.bedrock.guardrail.id"
BEDROCK_KNOWLEDGE_BASE_ID: Final = "aws.bedrock.knowledge_base.id"

# MCP
MCP_METHOD_NAME: Final = "mcp.method.name"
MCP_PROTOCOL_VERSION: Final = "mcp.protocol.version"
MCP_RESOURCE_URI: Final = "mcp.resource.uri"
MCP_SESSION_ID: Final = "mcp.session.id"
JSONRPC_REQUEST_ID: Final = "jsonrpc.request.id"
RPC_STATUS_CODE: Final = "rpc.status_code"
CLIENT_ADDRESS: Final = client_attributes.CLIENT_ADDRESS
CLIENT_PORT: Final = client_attributes.CLIENT_PORT
NETWORK_TRANSPORT: Final = network_attributes.NETWORK_TRANSPORT
NETWORK_PROTOCOL_NAME: Final = network_attributes.NETWORK_PROTOCOL_NAME
NETWORK_PROTOCOL_VERSION: Final = network_attributes.NETWORK_PROTOCOL_VERSION

# Ours
REQUEST_ID: Final = "genaitrace.request.id"
RETRY_COUNT: Final = "genaitrace.retry.count"
COST: Final = "genaitrace.cost.usd"
COST_INCOMPLETE: Final = "genaitrace.cost.incomplete"
USAGE_INCOMPLETE: Final = "genaitrace.usage.incomplete"
INFERENCE_CALLS: Final = "genaitrace.agent.inference_calls"
TOOL_CALLS: Final = "genaitrace.agent.tool_calls"

# Metrics of the `classic` set
METRIC_OPERATION_DURATION: Final = "gen_ai.client.operation.duration"
METRIC_TOKEN_USAGE: Final = "gen_ai.client.token.usage"
METRIC_OPERATION_FIRST_CHUNK: Final = "gen_ai.client.operation.time_to_first_chunk"
METRIC_OPERATION_PER_CHUNK: Final = "gen_ai.client.operation.time_per_output_chunk"

# Metrics of the `v0.1` set
METRIC_INFERENCE_DURATION: Final = "gen_ai.client.inference.duration"
METRIC_INFERENCE_FIRST_CHUNK: Final = "gen_ai.client.inference.time_to_first_chunk"
METRIC_INFERENCE_PER_CHUNK: Final = "gen_ai.client.inference.time_per_output_chunk"
METRIC_INFERENCE_INPUT_TOKENS: Final = "gen_ai.client.inference.operation.input_tokens"
METRIC_INFERENCE_OUTPUT_TOKENS: Final = "gen_ai.client.inference.operation.output_tokens"
METRIC_USAGE_INPUT: Final = "gen_ai.client.inference.usage.input_tokens"
METRIC_USAGE_OUTPUT: Final = "gen_ai.client.inference.usage.output_tokens"
METRIC_USAGE_CACHE_READ: Final = "gen_ai.client.inference.usage.cache_read.input_tokens"
METRIC_USAGE_CACHE_WRITE: Final = "gen_ai.client.inference.usage.cache_write.input_tokens"
METRIC_USAGE_REASONING: Final = "gen_ai.client.inference.usage.reasoning.output_tokens"
METRIC_EMBEDDINGS_DURATION: Final = "gen_ai.client.embeddings.duration"
METRIC_EMBEDDINGS_INPUT_TOKENS: Final = "gen_ai.client.embeddings.operation.input_tokens"

# Metrics of both sets
METRIC_REMOTE_AGENT_DURATION: Final = "gen_ai.client.invoke_agent.duration"
METRIC_AGENT_DURATION: Final = "gen_ai.invoke_agent.duration"
METRIC_AGENT_INFERENCE_CALLS: Final = "gen_ai.invoke_agent.inference_calls"
METRIC_AGENT_TOOL_CALLS: Final = "gen_ai.invoke_agent.tool_calls"
METRIC_TOOL_DURATION: Final = "gen_ai.execute_tool.duration"
METRIC_RETRIEVAL_DURATION: Final = "gen_ai.retrieval.duration"
METRIC_MCP_CLIENT_DURATION: Final = "mcp.client.operation.duration"
METRIC_MCP_SERVER_DURATION: Final = "mcp.server.operation.duration"
METRIC_MCP_CLIENT_SESSION: Final = "mcp.client.session.duration"
METRIC_MCP_SERVER_SESSION: Final = "mcp.server.session.duration"
METRIC_COST: Final = "genaitrace.cost.usd"

# Events
EVENT_DETAILS: Final = "gen_ai.client.inference.operation.details"
EVENT_EVALUATION: Final = "gen_ai.evaluation.result"
EVENT_INFERENCE_EXCEPTION: Final = "gen_ai.client.inference.exception"
EVENT_EMBEDDINGS_EXCEPTION: Final = "gen_ai.client.embeddings.exception"
EVENT_FETCH_EXCEPTION: Final = "gen_ai.client.fetch_response.exception"
EVENT_REMOTE_AGENT_EXCEPTION: Final = "gen_ai.client.invoke_agent.exception"
EVENT_OPERATION_EXCEPTION: Final = "gen_ai.client.operation.exception"
EVENT_AGENT_EXCEPTION: Final = "gen_ai.invoke_agent.exception"
EVENT_TOOL_EXCEPTION: Final = "gen_ai.execute_tool.exception"
