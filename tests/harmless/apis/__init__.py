"""One adapter for each provider API, so that a scenario is written once. None imports its SDK until it connects."""

from tests.harmless.apis.anthropic import Messages
from tests.harmless.apis.bedrock import Converse, InvokeModel
from tests.harmless.apis.google_genai import Gemini
from tests.harmless.apis.openai import Chat, Responses

APIS = {
    "chat": Chat,
    "responses": Responses,
    "messages": Messages,
    "converse": Converse,
    "invoke_model": InvokeModel,
    "gemini": Gemini,
}
ONE_OF_EACH_SDK = ("chat", "messages", "converse", "gemini")  # For what does not depend on the format.
STAINLESS = ("chat", "responses", "messages")
BEDROCK = ("converse", "invoke_model")
