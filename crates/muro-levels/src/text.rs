//! Text files as editors save them.

use std::borrow::Cow;

/// How many bytes are looked at to recognise UTF-16 that has no byte order mark.
const SAMPLE: usize = 512;

/// Decodes a text file, whichever editor saved it.
///
/// Reads UTF-8 and UTF-16 of either byte order, with or without a byte order mark, and takes anything else as
/// Latin-1. CRLF and lone CR become LF, so line numbers stay the same. Clean UTF-8 is not copied.
///
/// ```
/// assert_eq!(muro_levels::decode_text(b"\xef\xbb\xbfa\r\nb"), "a\nb");
/// assert_eq!(muro_levels::decode_text(b"\xff\xfea\0\xe8\0"), "aè");
/// assert_eq!(muro_levels::decode_text(b"\0a\0\xe8"), "aè");
/// assert_eq!(muro_levels::decode_text(b"pi\xe8ce"), "pièce");
/// ```
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8_or_latin1(rest),
        _ if mostly_zero(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if mostly_zero(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Every format read here is mostly ASCII, whose high byte in UTF-16 is zero; 8-bit text has no zeros at all.
fn mostly_zero(bytes: &[u8], high_byte: usize) -> bool {
    let units = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let ascii = units.iter().filter(|unit| unit[high_byte] == 0 && unit[1 - high_byte] != 0).count();
    ascii * 4 > units.len()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'_, str> {
    let units = bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
}
