import unittest

from catalogue.listing import listing
from catalogue.products import Product

PRODUCTS = [Product("kettle"), Product("apron"), Product("whisk"), Product("ladle", in_stock=False)]


class ListingTest(unittest.TestCase):
    def test_a_full_page_has_all_of_its_products(self) -> None:
        self.assertEqual(listing(PRODUCTS, 1, 2), "apron, kettle (page 1 of 2)")

    def test_the_last_page_has_the_rest(self) -> None:
        self.assertEqual(listing(PRODUCTS, 2, 2), "whisk (page 2 of 2)")

    def test_sold_out_products_are_left_out(self) -> None:
        self.assertNotIn("ladle", listing(PRODUCTS, 1, 10))
