//! Stills as a two-colour GIF.

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use super::Still;
use super::raster::Canvas;

const PAPER_AND_INK: [u8; 6] = [0x16, 0x16, 0x16, 0xe6, 0xe6, 0xe6];

pub fn encode(stills: &[Still], columns: usize, rows: usize) -> Result<Vec<u8>> {
    let mut shown = Canvas::drawing(&[], columns, rows);
    let width = shown.width;
    let height = (shown.pixels.len() / width) as u16;
    let mut encoder = Encoder::new(Vec::new(), width as u16, height, &PAPER_AND_INK)?;
    encoder.set_repeat(Repeat::Infinite)?;
    for (index, still) in stills.iter().enumerate() {
        let canvas = Canvas::drawing(&still.rows, columns, rows);
        // After the first frame, only the band of scan lines that changed is stored.
        let scan_lines = canvas.pixels.chunks(width).zip(shown.pixels.chunks(width));
        let changed: Vec<bool> = scan_lines.map(|(new, old)| index == 0 || new != old).collect();
        let top = changed.iter().position(|&differs| differs).unwrap_or(0);
        let bottom = changed.iter().rposition(|&differs| differs).unwrap_or(0) + 1;
        encoder.write_frame(&Frame {
            delay: (still.lasts.as_millis() / 10) as u16,
            top: top as u16,
            width: width as u16,
            height: (bottom - top) as u16,
            buffer: canvas.pixels[top * width..bottom * width].into(),
            ..Frame::default()
        })?;
        shown = canvas;
    }
    Ok(encoder.into_inner()?)
}
