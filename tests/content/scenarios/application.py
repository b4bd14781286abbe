import genaitrace


def inference(s):
    with genaitrace.inference("acme", "m", prompt_variables={s.variable.name: s.variable.value}) as call:
        call.input = [{"role": "user", "content": [s.said.prompt, {"type": "image_url", "image_url": s.image_url}]}]
        call.instructions = s.said.system
        call.tool_definitions = [{"name": "f", "description": s.said.description, "headers": s.never.header}]
        s.maybe_fail()
        call.output = s.said.reply


def agent(s):
    with genaitrace.agent("a", instructions=s.agent.system, input=s.agent.prompt) as run:
        s.maybe_fail()
        run.output = s.agent.reply


def workflow(s):
    with genaitrace.workflow("w", input=s.agent.prompt) as run:
        s.maybe_fail()
        run.output = s.agent.reply


def create_agent(s):
    with genaitrace.create_agent("a", provider="acme", instructions=s.local.system):
        s.maybe_fail()


def tool(s):
    @genaitrace.tool(description=s.local.description)
    def find(city, api_key):
        s.maybe_fail()
        return {"found": s.local.result, "map": s.image}

    find(s.local.argument, s.never.key)


def retrieval(s):
    with genaitrace.retrieval(s.local.query, data_source="faq") as search:
        s.maybe_fail()
        search.documents = [{"id": s.local.id, "text": s.local.document}]


def memory(s):
    with genaitrace.memory("search_memory", query=s.local.query) as search:
        s.maybe_fail()
        search.records = [{"content": s.local.record, "metadata": {"source": s.local.metadata}}]


def evaluation(s):
    genaitrace.evaluation("tone", 1, explanation=s.judged.explanation, error=ValueError(s.never.error))
    with genaitrace.embeddings("acme", "m"):
        s.maybe_fail()


SCENARIOS = [inference, agent, workflow, create_agent, tool, retrieval, memory, evaluation]
WITH_IMAGE = [inference, tool]
