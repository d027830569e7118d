"""What timm and transformers compute for the lines in FOLDER/lines.

usage: judges.py FOLDER [RESNET HATFORMER]; without the two names it first makes tiny models in FOLDER.
"""

import json
import os
import sys
from unittest.mock import MagicMock

import torch
import transformers as hf
from published import lively, scaled, to_canvas, to_tensor
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer, processors

torch.manual_seed(0)
folder, *names = sys.argv[1:]
texts = json.load(open(f"{folder}/texts.json", encoding="utf-8"))
lines = [scaled(f"{folder}/lines/{i}.png") for i in range(len(texts))]
tensors = {"canvas": torch.cat([to_canvas(line) for line in lines])}


def make_hatformer(path, generation, old_tokenizer=False, **decoder):
    os.mkdir(path)
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, 300, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"], show_progress=False)
    tokenizer._tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save_model(path) if old_tokenizer else tokenizer.save(f"{path}/tokenizer.json")
    config = hf.VisionEncoderDecoderConfig.from_encoder_decoder_configs(
        hf.ViTConfig(image_size=384, hidden_size=24, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32, qkv_bias=old_tokenizer, initializer_range=0.2),
        hf.TrOCRConfig(vocab_size=tokenizer.get_vocab_size(), d_model=32, decoder_layers=2, decoder_attention_heads=4, decoder_ffn_dim=48, init_std=0.3, **decoder),
    )
    model = hf.VisionEncoderDecoderModel(config)
    with torch.no_grad():
        # Makes the end of a text likely enough that beams end at different lengths.
        model.decoder.output_projection.weight[2] *= 2
        model.decoder.model.decoder.layers[-1].final_layer_norm.bias += 0.15 * model.decoder.output_projection.weight[2].sign()
    model.generation_config = hf.GenerationConfig(decoder_start_token_id=2, bos_token_id=0, eos_token_id=2, pad_token_id=1, **generation)
    model.save_pretrained(path)
    return path


def judge(name):
    model = hf.VisionEncoderDecoderModel.from_pretrained(name).eval().requires_grad_(False)
    for module in model.modules():
        if hasattr(module, "get_embedding"):
            # from_pretrained leaves the sinusoidal table, which is no parameter, on the meta device.
            module.weights = module.get_embedding(514, module.embedding_dim, module.padding_idx)
    model.config.decoder_start_token_id, model.config.pad_token_id = 0, 1
    tokenizer = hf.RobertaTokenizer.from_pretrained(name)
    ids = [tokenizer(text).input_ids for text in texts]
    labels = torch.nn.utils.rnn.pad_sequence([torch.tensor(line[:64]) for line in ids], True, -100)
    canvas = tensors["canvas"].clone().requires_grad_()
    loss = model(pixel_values=canvas, labels=labels).loss
    tensors[f"{name} gradient"] = torch.autograd.grad(loss, canvas)[0].contiguous()

    def read(**search):
        return [model.generate(one[None], max_new_tokens=64, use_cache=True, **search)[0].tolist() for one in tensors["canvas"]]

    beam = read(num_beams=3, length_penalty=0.0)
    readings = [tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False).strip() for tokens in beam]
    return {"name": name, "ids": ids, "loss": loss.item(), "greedy": read(num_beams=1), "beam": beam, "readings": readings}


hatformers = names[1:] or [
    make_hatformer(f"{folder}/tied", {}, cross_attention_hidden_size=24),
    make_hatformer(
        f"{folder}/untied", {"no_repeat_ngram_size": 2, "early_stopping": True, "num_beams": 4}, old_tokenizer=True, tie_word_embeddings=False,
        activation_function="relu", scale_embedding=True, use_learned_position_embeddings=False, layernorm_embedding=False,
    ),
]
results = [judge(name) for name in hatformers]

# timm imports torchvision for its data loaders alone.
for module in ["", ".ops", ".ops.misc", ".transforms", ".transforms.functional", ".datasets", ".models", ".models.feature_extraction"]:
    sys.modules[f"torchvision{module}"] = MagicMock(FrozenBatchNorm2d=type("FrozenBatchNorm2d", (), {}))
import timm  # noqa: E402

if names:
    resnet = timm.create_model(f"hf_hub:{names[0]}", pretrained=True).eval()
else:
    resnet = lively(timm.models.ResNet(timm.models.resnet.Bottleneck, [2, 1, 1, 1], zero_init_last=False))
    os.mkdir(f"{folder}/resnet")
    save_file(resnet.state_dict(), f"{folder}/resnet/model.safetensors")
mean, deviation = (torch.tensor(resnet.pretrained_cfg[key] if names else default)[:, None, None] for key, default in (("mean", timm.data.IMAGENET_DEFAULT_MEAN), ("std", timm.data.IMAGENET_DEFAULT_STD)))
with torch.no_grad():
    stages = resnet.forward_intermediates((to_tensor(lines[1]) - mean) / deviation, indices=4, intermediates_only=True)
tensors.update({f"stage {i}": stage.contiguous() for i, stage in enumerate(stages)})

save_file(tensors, f"{folder}/expected.safetensors")
print(json.dumps(results))
