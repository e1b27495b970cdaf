//! Headings, sentences and grids as one document, in Markdown or LaTeX.

use std::io::{self, Write};

use super::escape::{push_latex, push_markdown};
use super::format::Format;
use super::grid::Grid;
use super::latex::Setting;

pub(crate) const NO_DOCUMENT: &str = "the book is a document, and is written only in Markdown or \
    LaTeX: give --format markdown or latex, or an --out that ends in .md or .tex";

/// A part of a document. No format reads its text as markup.
#[derive(Clone, Debug)]
pub(crate) enum Block {
    Title(String),
    Chapter(String),
    /// The heading of a grid.
    Heading(String),
    Paragraph(String),
    /// A paragraph that stays on the page of what is after it.
    Caption(String),
    Grid(Grid),
    /// A paragraph in small type, which stays on the page of what is before it.
    Note(String),
    /// An entry of a list.
    Item(String),
}

pub(crate) fn write_document(
    blocks: &[Block],
    out: &mut dyn Write,
    format: Format,
) -> io::Result<()> {
    match format {
        Format::Markdown => write_markdown(blocks, out),
        Format::Latex => write_latex(blocks, out),
        _ => Err(io::Error::new(io::ErrorKind::InvalidInput, NO_DOCUMENT)),
    }
}

fn write_markdown(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    for (place, block) in blocks.iter().enumerate() {
        if place > 0 && !matches!([&blocks[place - 1], block], [Block::Item(_), Block::Item(_)]) {
            writeln!(out)?;
        }
        let (open, text) = match block {
            Block::Title(text) => ("# ", text),
            Block::Chapter(text) => ("## ", text),
            Block::Heading(text) => ("### ", text),
            Block::Paragraph(text) | Block::Caption(text) | Block::Note(text) => ("", text),
            Block::Item(text) => ("- ", text),
            Block::Grid(grid) => {
                grid.write(out, Format::Markdown, &[])?;
                continue;
            }
        };
        let mut line = open.to_owned();
        push_markdown(text, &mut line);
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn write_latex(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    // After `\keep`, not even a heading starts a page, or has its space above it.
    const START: &str = r"\makeatletter\let\keep\@afterheading\makeatother
\setlength{\parindent}{0pt}\setlength{\parskip}{5pt}\interlinepenalty=10000
\begin{document}\raggedright";
    let width = Setting::InDocument.width() / 10;
    writeln!(out, r"\documentclass{{article}}")?;
    writeln!(out, "\\usepackage[a4paper,textwidth={width}pt,vmargin=2cm]{{geometry}}\n{START}")?;
    for (place, block) in blocks.iter().enumerate() {
        let is_kept = matches!(blocks[..place], [.., Block::Caption(_)]);
        let (open, text, close) = match block {
            Block::Title(text) => (r"{\LARGE\bfseries ", text, r"\par}\medskip"),
            Block::Chapter(text) => (r"\section*{", text, "}"),
            Block::Heading(text) if is_kept => (r"\bigskip\subsection*{", text, "}"),
            Block::Heading(text) => (r"\subsection*{", text, "}"),
            Block::Paragraph(text) => ("", text, ""),
            Block::Caption(text) => ("", text, r"\par\nopagebreak\keep"),
            Block::Note(text) => (r"\nopagebreak{\footnotesize ", text, r"\par}"),
            Block::Item(text) => (r"{\small\hangindent=1.5em ", text, r"\par}"),
            Block::Grid(grid) => {
                grid.write_bands(out, &[], Setting::InDocument)?;
                continue;
            }
        };
        let mut line = open.to_owned();
        push_latex(text, &mut line);
        writeln!(out, "\n{line}{close}")?;
    }
    writeln!(out, "\n\\end{{document}}")
}
