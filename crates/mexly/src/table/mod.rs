//! Tables as users ask for them: filters, totals and formats.
