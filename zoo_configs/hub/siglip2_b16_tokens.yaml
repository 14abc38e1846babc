repo: google/siglip2-base-patch16-224
revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
terms: Apache-2.0
convert: siglip_tokens
only: text_model\.embeddings\.token_embedding
sha256: 44e04bdc7a13776bef874bfdf1f717b69a105c8edd54d0885fc9db456bf49ef2
bytes: 393216088
