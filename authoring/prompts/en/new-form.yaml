# A draft. Fill it in, run `specprobe lint` on it, then `specprobe confirm`.
draft: true
goal: {{goal}}

# What the work starts from, as in `- period: 2026-01-01 to 2026-12-31`.
inputs:

# What it must produce, and in what form.
outputs:

# What must hold throughout, and what must not happen.
constraints:

# How to tell that it is right. One checkable sentence each, as in `- At most 300 words`.
acceptance:

# What could go wrong.
risks:

# The steps, in order.
tasks:
