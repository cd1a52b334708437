"""The characters by which a byte-level vocabulary, such as GPT-2's, spells bytes."""

# A printable byte is written as that character. The others take the characters from U+0100 on, so that a space is Ġ.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_UNPRINTABLE = [byte for byte in range(0x100) if byte not in _PRINTABLE]
BYTE_OF_CHARACTER = {chr(byte): byte for byte in _PRINTABLE}
BYTE_OF_CHARACTER |= {chr(0x100 + place): byte for place, byte in enumerate(_UNPRINTABLE)}
