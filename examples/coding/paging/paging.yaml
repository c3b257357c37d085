id: paging
goal: Show the product catalogue a page at a time, with no product left out
acceptance:
  - A full page shows as many products as the page size
  - The last page shows the products that remain
  - Products that are sold out are not shown
