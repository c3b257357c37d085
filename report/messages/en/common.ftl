### Messages that every part of specprobe uses.

# Text that is not ours to translate, such as a server's error.
verbatim = { $text }
