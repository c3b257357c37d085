from catalogue.pages import page, page_count
from catalogue.products import Product, available


def listing(products: list[Product], number: int, size: int) -> str:
    shown = available(products)
    names = [product.name for product in page(shown, number, size)]
    return f"{', '.join(names)} (page {number} of {page_count(len(shown), size)})"
