from dataclasses import dataclass


@dataclass(frozen=True)
class Product:
    name: str
    in_stock: bool = True


def available(products: list[Product]) -> list[Product]:
    return sorted((product for product in products if product.in_stock), key=lambda product: product.name)
