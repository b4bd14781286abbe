"""Which of Google's two back ends a client speaks to."""


def provider_name(host: str, is_vertex: object) -> str:
    """The client's own setting decides, so that a proxy or gateway does not hide the back end."""
    on_vertex = host.endswith(".googleapis.com") and "aiplatform." in host
    return "gcp.vertex_ai" if is_vertex or on_vertex else "gcp.gemini"
