def fee(minutes: int) -> int:
    raise NotImplementedError
