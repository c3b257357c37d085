criterion: A full page shows as many products as the page size
probes:
  - command: {run: python3 -m unittest -k full_page}
---
criterion: The last page shows the products that remain
probes:
  - command: {run: python3 -m unittest -k last_page}
---
criterion: Products that are sold out are not shown
probes:
  - command: {run: python3 -m unittest -k sold_out}
