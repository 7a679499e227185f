"""How bots think. All but `thinker` are kernels (see engine/compiler/kernels.py); `wb.bot` is in play/bot.py."""
