//! The tile ids of a layer or chunk, in each of Tiled's encodings.

use std::io::{self, Read};

use super::schema::Data;
use crate::error::{ErrorKind, Result, malformed};
use crate::source::{Budget, decode_base64};

/// The ids of a block of cells, row by row. Decompression stops at the size that the block declares.
pub fn decode(
    data: Data,
    encoding: &str,
    compression: &str,
    [width, height]: [u32; 2],
    budget: &mut Budget,
) -> Result<Vec<u32>> {
    let count = (width as usize).saturating_mul(height as usize);
    budget.spend::<u32>(count)?;
    let ids = match (data, encoding) {
        (Data::Ids(ids), _) => ids,
        (Data::Text(text), "base64") => {
            let bytes = decompress(&decode_base64(&text)?, compression, 4 * (count as u64 + 1))?;
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        (Data::Text(text), "csv" | "") => {
            let words =
                text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
            words
                .map(|word| word.parse().map_err(|_| malformed(format!("`{word}` is not a tile id"))))
                .collect::<Result<_>>()?
        }
        _ => return Err(ErrorKind::Unsupported.error(format!("unknown encoding `{encoding}`"))),
    };
    // An infinite layer without tiles has a size but no data.
    if ids.len() != count && !ids.is_empty() {
        let amount = if ids.len() < count { "few" } else { "many" };
        return Err(malformed(format!("too {amount} tiles for {width} by {height} cells")));
    }
    Ok(ids)
}

fn decompress(packed: &[u8], compression: &str, limit: u64) -> Result<Vec<u8>> {
    let damaged = |error: io::Error| malformed(format!("damaged {compression} data: {error}"));
    let reader: Box<dyn Read> = match compression {
        _ if packed.is_empty() => Box::new(packed),
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other).map_err(damaged)?),
        _ => return Err(ErrorKind::Unsupported.error(format!("unknown compression `{compression}`"))),
    };
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
