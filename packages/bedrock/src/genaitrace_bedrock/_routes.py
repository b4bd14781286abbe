"""The operations that are traced, by their names in the AWS API."""

from genaitrace import names
from genaitrace.formats import wire
from genaitrace.formats.mapper import Mapper
from genaitrace.formats.wire import Json
from genaitrace.operations import kinds
from genaitrace.records import Attributes
from genaitrace_bedrock import _agents, _knowledge_bases
from genaitrace_bedrock._calls import AwsCall, Route
from genaitrace_bedrock._converse import ConverseMapper
from genaitrace_bedrock._invocations import Invocation

_MODELS, _AGENTS = "bedrock-runtime", "bedrock-agent-runtime"


def _model(params: Json) -> Attributes:
    model = wire.text(params.get("modelId"))
    if model is None:
        return {}
    attributes = {names.REQUEST_MODEL: model}
    # A managed prompt takes a model's place: arn:aws:bedrock:REGION:ACCOUNT:prompt/ID:VERSION
    if prompt := model.partition(":prompt/")[2]:
        attributes.update(zip((names.PROMPT_NAME, names.PROMPT_VERSION), prompt.split(":"), strict=False))
    return attributes


_CONVERSE = Route(_MODELS, AwsCall, kinds.CHAT, ConverseMapper, _model)
_INVOKE = Route(_MODELS, Invocation, kinds.CHAT, Mapper, _model)  # The body decides the kind and the mapper.
_AGENT = Route(_AGENTS, AwsCall, kinds.HOSTED_AGENT, _agents.AgentMapper, _agents.at_start, stream="completion")
_GENERATE = Route(_AGENTS, AwsCall, kinds.CHAT, _knowledge_bases.GenerateMapper, _knowledge_bases.generate_start)

ROUTES = {
    "Converse": _CONVERSE,
    "ConverseStream": _CONVERSE._replace(stream="stream"),
    "InvokeModel": _INVOKE,
    "InvokeModelWithResponseStream": _INVOKE._replace(stream="body"),
    "InvokeAgent": _AGENT,
    "InvokeInlineAgent": _AGENT,
    "Retrieve": Route(
        _AGENTS, AwsCall, kinds.HOSTED_RETRIEVAL, _knowledge_bases.RetrieveMapper, _knowledge_bases.retrieve_start
    ),
    "RetrieveAndGenerate": _GENERATE,
    "RetrieveAndGenerateStream": _GENERATE._replace(stream="stream"),
}
