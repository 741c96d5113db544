from cases import Case
def copy_bandwidth() -> float | None:
    return None
def time_peers(case: Case, precision: str, on_gpu: bool) -> list[tuple[str, float]]:
    return []
